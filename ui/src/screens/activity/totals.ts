import type { ChartBucket } from "@/backend";

/** The whole span as one bucket. Each mean counts as often as it has calls. */
export function totalOf(buckets: ChartBucket[]): Omit<ChartBucket, "start"> {
  const sum = (of: (bucket: ChartBucket) => number) =>
    buckets.reduce((total, bucket) => total + of(bucket), 0);
  const calls = sum(({ calls }) => calls);
  const spent = sum(({ calls, mean_ms }) => calls * (mean_ms ?? 0));
  return { calls, errors: sum(({ errors }) => errors), mean_ms: calls > 0 ? spent / calls : null };
}
