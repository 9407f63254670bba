import { useEffect } from "react";

/** Asks the OS to point the user here for as long as `wanted` holds and the window is not focused. */
export function useAttention(wanted: boolean) {
  useEffect(() => {
    if (!wanted) return;
    const ask = () => void request(!document.hasFocus());
    ask();
    window.addEventListener("blur", ask);
    window.addEventListener("focus", ask);
    return () => {
      window.removeEventListener("blur", ask);
      window.removeEventListener("focus", ask);
      void request(false);
    };
  }, [wanted]);
}

async function request(isWanted: boolean) {
  const { getCurrentWindow, UserAttentionType } = await import("@tauri-apps/api/window");
  await getCurrentWindow().requestUserAttention(isWanted ? UserAttentionType.Critical : null);
}
