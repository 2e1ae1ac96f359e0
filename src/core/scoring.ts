/** SQuAD's normalisation: no case, ASCII punctuation, articles or extra space. */
export function normalise(text: string): string {
  return text
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, "")
    .replace(/(?<![\p{L}\p{N}])(?:a|an|the)(?![\p{L}\p{N}])/gu, " ")
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether an accepted answer occurs in the text: what the paper calls EM. */
export function holdsAnswer(text: string, answers: string[]): boolean {
  const normal = normalise(text);
  return answers.map(normalise).some((answer) => answer !== "" && normal.includes(answer));
}

export function exactMatch(text: string, answers: string[]): boolean {
  return answers.some((answer) => normalise(answer) === normalise(text));
}

/** Token F1, the best over the accepted answers. */
export function tokenF1(text: string, answers: string[]): number {
  const tokens = normalise(text).split(" ");
  const scores = answers.map((answer) => {
    const unmatched = normalise(answer).split(" ");
    const total = tokens.length + unmatched.length;
    let shared = 0;
    for (const token of tokens) {
      const place = token ? unmatched.indexOf(token) : -1;
      if (place >= 0) shared += unmatched.splice(place, 1).length;
    }
    return (2 * shared) / total;
  });
  return Math.max(0, ...scores);
}

/** The paper's Avg, from 0 to 1: the mean of containment and token F1. */
export function averageScore(text: string, answers: string[]): number {
  return (Number(holdsAnswer(text, answers)) + tokenF1(text, answers)) / 2;
}
