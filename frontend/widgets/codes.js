/** Codes from a list. Each is accepted or rejected in the code panel, beside its evidence. */

/** @import {Widget} from "./types.js" */
import { optionList } from "./option-list.js";

/** @returns {Widget} */
export function codes() {
  return {
    describe: (value) => value.join(", ") || "No code",
    raw: (value) => value,
    accepts: Array.isArray,
    labels: { yes: "coded", no: "no code" },
    marksHaveCodes: true,
    control: (field) =>
      optionList(
        [
          {
            key: "0",
            label: "No code applies",
            isChosen: (entered) => entered?.length === 0,
            choose: () => field.setAndAdvance([]),
          },
        ],
        field,
        "Or accept and add codes in the list of codes, then go on.",
      ),
  };
}
