/** Kinds of thing that a list may ask for, which a sentence shows by its form and seldom names. */

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?";
const DAY = `\\b\\d{1,2}(?:st|nd|rd|th)? (?:of )?${MONTH}|\\b${MONTH} \\d{1,4}\\b|\\b\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{2,4}\\b`;
const PERIOD = "(?:minute|hour|day|night|week|month|quarter|year|[A-Z][a-z]+day)s?\\b";
const CURRENCY = "(?:pounds?|dollars?|euros?|USD|GBP|EUR)\\b";

const KINDS: [asked: RegExp, shown: RegExp][] = [
  [
    /\b(?:deadlines?|due dates?|time limits?)\b/i,
    new RegExp(
      `\\b(?:[Bb]y|[Bb]efore|[Uu]ntil|due|no later than)(?: \\w+){0,2} (?:${DAY})|\\b[Ww]ithin(?: \\S+){1,3} ${PERIOD}|\\b[Dd]eadline`,
    ),
  ],
  [/\bdates?\b/i, new RegExp(`${DAY}|\\b(?:[Ii]n|[Ss]ince|[Uu]ntil|[Ff]rom) (?:1\\d|20)\\d\\d\\b`)],
  [
    /\b(?:intervals?|schedules?|frequenc(?:y|ies))\b/i,
    new RegExp(
      `\\b(?:[Ee]very|each|once an?|twice an?)(?: \\S+){0,2} ${PERIOD}|\\b(?:hour|dai|week|month|quarter|year|annual)ly\\b`,
    ),
  ],
  [
    /\b(?:amounts?|sums|fees?|prices?|costs?|charges?|payments?)\b/i,
    new RegExp(`\\p{Sc} ?\\d|\\d ?(?:\\p{Sc}|${CURRENCY})|\\b${CURRENCY} ?\\d`, "u"),
  ],
  [/\bpercentages?\b/i, /\d ?(?:%|per ?cent)/],
  [/\be-?mail(?:s\b| address(?:es)?\b)/i, /\w@\w/],
  [/\b(?:tele)?phone numbers?\b/i, /\d(?:[ ().-]{0,2}\d){8}/],
];

/** What a sentence of the kind that a topic asks for looks like, and what else the topic says. */
export function kindIn(topic: string): { shown: RegExp; rest: string } | undefined {
  const [asked, shown] = KINDS.find(([name]) => name.test(topic)) ?? [];
  return asked && shown && { shown, rest: topic.replace(asked, "").trim() };
}
