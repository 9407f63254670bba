import { useEffect, useState } from "react";

const ARMING_MS = 600;

/**
 * False for a moment after mounting and after each change of `place`, so that a click meant for what was
 * on screen before does not land on a control that grants something.
 */
export function useArmed(place = 0): boolean {
  const [armedAt, setArmedAt] = useState<number | null>(null);
  useEffect(() => {
    setArmedAt(null);
    const timer = setTimeout(() => setArmedAt(place), ARMING_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return armedAt === place;
}
