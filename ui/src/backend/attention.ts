import { getCurrentWindow, UserAttentionType } from "@tauri-apps/api/window";
import { useEffect } from "react";

/** Asks the OS to point the user here for as long as `wanted` holds and the window is not focused. */
export function useAttention(wanted: boolean) {
  useEffect(() => {
    if (!wanted) return;
    const ask = () => request(document.hasFocus() ? null : UserAttentionType.Critical);
    ask();
    window.addEventListener("blur", ask);
    window.addEventListener("focus", ask);
    return () => {
      window.removeEventListener("blur", ask);
      window.removeEventListener("focus", ask);
      request(null);
    };
  }, [wanted]);
}

function request(type: UserAttentionType | null) {
  void getCurrentWindow().requestUserAttention(type);
}
