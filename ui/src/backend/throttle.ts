/** Events come in bursts, so even the first of them waits for the rest. */
const GATHER_MS = 60;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs one job of a key at a time, with a rest between them. A request that comes meanwhile gets one more run. */
export function createThrottle() {
  const isWanted = new Map<string, boolean>();
  return async (key: string, restMs: number, job: () => Promise<void>) => {
    const isBusy = isWanted.has(key);
    isWanted.set(key, true);
    if (isBusy) return;
    try {
      while (isWanted.get(key)) {
        await sleep(GATHER_MS);
        isWanted.set(key, false);
        await job();
        await sleep(restMs);
      }
    } finally {
      isWanted.delete(key);
    }
  };
}
