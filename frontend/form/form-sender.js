/** Sending a form's answers. The browser's storage is only told that they are on their way. */

/** @import {AnswerFields} from "../widgets/types.js" */
/** @import {FormHandout, Reading} from "./types.js" */
import { call } from "../api.js";
import { fingerprint } from "./question-line.js";

export class FormSender {
  /** Answers that may have arrived, though no reply did, each after its variable. @type {Set<string>} */
  unconfirmed = new Set();

  /** @param {Reading} reading */
  toStore(reading) {
    return { latest: latestAnswer(reading) };
  }

  /**
   * @param {Reading} reading
   * @param {{latest: number}} stored
   */
  hasArrived(reading, stored) {
    return latestAnswer(reading) !== stored.latest;
  }

  /**
   * @param {Reading} reading
   * @param {{answers: Record<string, AnswerFields>}} body
   */
  async send({ id, lines }, body) {
    const sent = Object.entries(body.answers).map(([variable, entered]) => variable + fingerprint(entered));
    const byVariable = new Map(lines.map((line) => [line.question.variable, line]));
    if ([...this.unconfirmed].some((each) => !sent.includes(each))) {
      // An earlier answer from this tab, whose reply was lost, is no other tab's.
      const { reading } = /** @type {FormHandout} */ (await call("GET", `readings/${id}/`));
      for (const { question, answer } of reading?.lines ?? []) {
        const line = byVariable.get(question.variable);
        if (line && this.unconfirmed.has(question.variable + fingerprint(answer))) line.answer = answer;
      }
    }
    for (const each of sent) this.unconfirmed.add(each);
    const answers = Object.entries(body.answers).map(([variable, entered]) => [
      variable,
      { ...entered, replaces: byVariable.get(variable)?.answer?.id ?? 0 },
    ]);
    const receipt = await call("POST", `readings/${id}/answers/`, {
      ...body,
      answers: Object.fromEntries(answers),
    });
    this.unconfirmed.clear();
    for (const [variable, line] of byVariable) {
      if (!Object.hasOwn(body.answers, variable)) continue;
      line.answer = receipt.answers[variable];
      if (fingerprint(line.draft) === fingerprint(line.answer)) line.draft = null;
    }
    return receipt.unanswered.length === 0;
  }
}

/** @param {Reading} reading */
function latestAnswer({ lines }) {
  return Math.max(0, ...lines.map(({ answer }) => answer?.id ?? 0));
}
