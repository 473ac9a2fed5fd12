/** Waits for work for this long, and then resolves to nothing. The work goes on, and the wait keeps no process alive. */
export function waitAtMost<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms).unref();
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Throws the signal's reason as soon as it aborts, without waiting for work that cannot be cancelled. */
export function unlessStopped<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop);
    void work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}
