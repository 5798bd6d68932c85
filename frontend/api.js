/** Calling the API. */

// The person that the page was made for. The server refuses its requests while another is signed in.
const PAGE_USER = document.getElementById("cover")?.dataset.user;

// The wall clock, since the other one stops while a laptop sleeps.
let actedAt = Date.now();
for (const type of ["keydown", "pointerdown", "pointermove", "wheel"])
  document.addEventListener(type, () => (actedAt = Date.now()), { passive: true, capture: true });

/** The seconds since the person last did anything on this page. */
export function idleSeconds() {
  return Math.max(0, Date.now() - actedAt) / 1000;
}

export class ApiError extends Error {
  /**
   * @param {number} status 0 where the server could not be reached
   * @param {string} message fit to be shown
   * @param {string} [field] that of the request which is the cause
   */
  constructor(status, message, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {error is ApiError}
 */
export function hasStatus(error, status) {
  return error instanceof ApiError && error.status === status;
}

/**
 * @param {string} method
 * @param {string} path absolute, or relative to the API's root
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, path, body) {
  /** @type {Record<string, string>} */
  const headers = { "X-CSRFToken": csrfToken(), "X-Idle-Seconds": String(Math.floor(idleSeconds())) };
  if (PAGE_USER) headers["X-Page-User"] = PAGE_USER;
  const isFile = body instanceof FormData;
  if (body && !isFile) headers["Content-Type"] = "application/json";
  let response, text;
  try {
    response = await fetch(path.startsWith("/") ? path : `/api/v1/${path}`, {
      method,
      headers,
      body: isFile ? body : JSON.stringify(body),
      signal: isFile ? null : AbortSignal.timeout(90_000),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, "The server cannot be reached.");
  }
  const data = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : null;
  if (response.ok) return data;
  if (response.status === 401) throw new ApiError(401, "You have been signed out.");
  const message = data?.detail ?? `The server answered with error ${response.status}.`;
  throw new ApiError(response.status, message, Object.keys(data?.fields ?? {})[0]);
}

/** The token is read each time, because signing in again in another tab changes it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )chartlight_csrf=([^;]*)/)?.[1] ?? "";
}
