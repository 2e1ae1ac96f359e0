/** Fault codes, part numbers and the like: a few letters and then digits, as in E-417, P0420 or AB_12.5. */
const CODE = /(?<![a-z\d])([a-z]{1,4})[-_\u2010-\u2013]?(\d{2,}(?:\.\d+)*[a-z]?)(?![a-z\d])/gi;

/** A text's codes in one spelling: E-417, E417 and e_417 are all `e417`. */
function codesIn(text: string): string[] {
  return Array.from(text.matchAll(CODE), ([, letters, digits]) => `${letters}${digits}`.toLowerCase());
}

export function sharesCode(question: string, text: string): boolean {
  return codesIn(question).some((code) => codesIn(text).includes(code));
}

const familyOf = (code: string) => code.replace(/\d.*/, "");

/** Makes a test for text that has codes of the same family as the question's, and none of the question's own. */
export function otherCodes(question: string): (text: string) => boolean {
  const asked = codesIn(question);
  const families = asked.map(familyOf);
  return (text) => {
    const found = asked.length ? codesIn(text) : [];
    return found.some((code) => families.includes(familyOf(code))) && !found.some((code) => asked.includes(code));
  };
}
