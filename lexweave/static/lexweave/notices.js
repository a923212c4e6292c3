// What went wrong, shown over the page so that it is in view however far down one reads.
import { announce, byId } from "./elements.js";
import { get } from "./network.js";

const PROBE_MS = 2000;
let isProbing = false;

// The notice goes away by itself when the server answers again, and "online" is announced.
export async function showOffline() {
  byId("offline").hidden = false;
  if (isProbing) return;
  isProbing = true;
  do {
    await new Promise((resume) => setTimeout(resume, PROBE_MS));
  } while (!(await get("/healthz").catch(() => null))?.ok);
  isProbing = false;
  hideOffline();
  announce("online");
}

export function hideOffline() {
  byId("offline").hidden = true;
}

// For an act that was not taken. Without words, the notice is removed.
export function showRefusal(...words) {
  byId("refused").replaceChildren(...words);
  byId("refused").hidden = !words.length;
}
