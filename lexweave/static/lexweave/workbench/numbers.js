// A digit is a command, but a tag such as "401k" begins with digits too. A run of digits that makes no sense as
// commands is taken back, and goes into the tag box.
import { byId } from "../elements.js";
import { tagKey } from "../outbox/judgments.js";
import { isForInputMethod } from "./input-method.js";
import { stepsMade, tell, undoBackTo } from "./judgment.js";
import { tagOnDigit } from "./tags.js";
import { vocabulary } from "./vocabulary.js";

const RUN_GAP_MS = 1500;
let run = null;

export function endRun() {
  run = null;
}

function isText(digits, event) {
  const { key } = event;
  const hasIdleDigit = [...digits].some((digit) => digit !== "0" && !tagOnDigit(Number(digit)));
  // Which character it will be is not known yet.
  if (isForInputMethod(event)) return hasIdleDigit;
  // Nobody gives a tag and says in the same breath that nothing applies.
  if (/\d/.test(key)) return key === "0" && digits[0] !== "0";
  // These are no commands and begin no tag, so they go on with the number, as in "6 months".
  if (/^[ (/%-]$/.test(key)) return true;
  if (!/^\p{L}$/u.test(key)) return false;
  const typed = tagKey(digits + key);
  return hasIdleDigit || vocabulary().some(({ name }) => tagKey(name).startsWith(typed));
}

// Call it with each key while the box is empty. If it returns true, the key is text and not a command.
export function continuesNumber(event) {
  const { key, timeStamp } = event;
  if (key === "Shift") return false;
  if (run && timeStamp - run.pressedAt > RUN_GAP_MS) endRun();
  if (run && isText(run.digits, event)) {
    undoBackTo(run.stepsBefore);
    tell("");
    byId("tag-input").value = run.digits;
    byId("tag-input").focus({ preventScroll: true });
    endRun();
    return true;
  }
  if (/^\d$/.test(key)) run = { stepsBefore: stepsMade(), ...run, digits: (run?.digits ?? "") + key, pressedAt: timeStamp };
  else endRun();
  return false;
}
