// Requests to the dashboard's server.

/** The server's reason for giving no figures. Its status is 0 if there was no answer. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Returns the JSON at a path, or a Failure. Throws only if the signal calls it off. */
export async function ask(path, patienceMillis, signal) {
  const limits = [AbortSignal.timeout(patienceMillis), signal].filter(Boolean);
  try {
    const response = await fetch(path, {signal: AbortSignal.any(limits)});
    return response.ok
      ? await response.json()
      : new Failure(response.status, await response.text());
  } catch {
    signal?.throwIfAborted();
    return new Failure(0, "The dashboard's server does not answer.");
  }
}

/** Waits for a time, and then until the page can be seen. Coming back to the page ends the wait. */
export function pause(millis) {
  return new Promise(resolve => {
    const timer = setTimeout(wake, millis);
    document.addEventListener('visibilitychange', wake);

    function wake() {
      if (!document.hidden) {
        clearTimeout(timer);
        document.removeEventListener('visibilitychange', wake);
        resolve();
      }
    }
  });
}
