// Requests to the site. Each has a time-out, because a bad network often swallows traffic without refusing it.
export const TIMEOUT_MS = 10_000;

// Who was logged in when this page was loaded. Someone else may have logged in on another tab since.
export const { user: pageUser, userSince } = document.documentElement.dataset;

const csrfToken = () => document.cookie.match(/(?:^|; )lexweave_csrf=([^;]*)/)?.[1] ?? "";

// `crypto.randomUUID` is missing on a site without TLS.
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function get(url, headers = {}) {
  return fetch(url, { headers: { ...headers, "X-Lexweave-Script": "1" }, signal: AbortSignal.timeout(TIMEOUT_MS) });
}

export const ledToLogin = (url) => new URL(url).searchParams.has("next");

// The server runs a change once, however often it arrives with the same key. The outcome is one of:
// {answer}; {obstacle: "network" or "login"}, if it should be sent again; {refusal}, with the server's `details`.
export async function sendChange({ method, url, body, key }) {
  let response, text;
  try {
    response = await fetch(url, {
      method,
      headers: {
        "Content-Type": "application/json",
        "Idempotency-Key": key,
        "X-CSRFToken": csrfToken(),
        "X-Lexweave-User": pageUser,
      },
      body: JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    return { obstacle: "network" };
  }
  const { status } = response;
  if (status === 204) return { answer: {} };
  if (status > 500 || status === 408 || status === 429 || response.headers.has("Retry-After")) {
    return { obstacle: "network" };
  }
  if (!response.headers.get("Content-Type")?.includes("json")) {
    // A train's or a hotel's login page answers everything with "OK".
    return response.ok ? { obstacle: "network" } : { refusal: `${status} ${response.statusText}`, details: {} };
  }
  const answer = JSON.parse(text);
  if (response.ok) return { answer };
  if (status === 401 || answer.login) return { obstacle: "login" };
  return { refusal: answer.detail ?? `${status} ${response.statusText}`, details: answer };
}
