/** The forms of an English question that narrow its answer. In other languages every question counts as open. */

const VERB_FIRST = /^(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may)\b/i;
const OPTIONS_LAST = /\b(?:which|who|what)\b.*[,:?] [^?]{1,90} or .{1,70}$/i;
const OPTIONS_FIRST = /^(?:between|out of|of) .+ (?:and|or) .+\b(?:which|who)\b|^(?:which|who)\b.* out of .+ and /i;

/** "Was A or B first?", "Which is older, A or B?", "Between A and B, who…?" */
export function offersChoice(question: string): boolean {
  return (
    (VERB_FIRST.test(question) && / or /i.test(question)) || OPTIONS_LAST.test(question) || OPTIONS_FIRST.test(question)
  );
}

/** It wants yes or no. */
export function isClosed(question: string): boolean {
  return VERB_FIRST.test(question) && !/\b(?:or|who|what|which|when|where|how|you|name|tell|list)\b/i.test(question);
}

const WANTS_EXPLAINING =
  /^(?:please |can you |could you )*(?:why|explain|describe|compare|discuss|outline|tell me about|how (?!many|much|long|far|old|often|big|large|tall|high|deep|wide|heavy|fast|soon)|what (?:happens|happened|causes|should|if))|\b(?:differences?|steps|reasons|purpose|procedure|process|advantages|pros and cons|requirements|conditions|rules)\b|\?.+\?/i;

/** It asks for reasons, steps or an account, which a few words cannot give. */
export function wantsLongAnswer(question: string): boolean {
  return WANTS_EXPLAINING.test(question);
}

const BIDDING =
  /^(?:please |can you |could you )*(?:explain|describe|compare|discuss|outline|tell me(?: about)?) +(?:the +)?(?=\S)/i;

/** A question without an opening such as "Tell me about", which the reranker would look for in the passages. */
export function topicOf(question: string): string {
  return question.replace(BIDDING, "");
}
