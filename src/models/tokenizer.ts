import type { PreTrainedTokenizer } from "@huggingface/transformers";
import { GainfulError } from "../core/errors.ts";
import type { Message, Word } from "../core/models.ts";

/** One or two texts as a BERT encoder takes them. */
export interface Encoded {
  ids: number[];
  /** Where the second token type starts. */
  second: number;
  /** Where the last text starts. */
  last: number;
}

/** Few words need more characters than this for one token, so a longer text can be cut before it is tokenised. */
const CHARACTERS_PER_TOKEN = 12;
const ALONE = "\\p{P}\\p{sc=Han}$+<=>^`|~";
/** The units that BERT itself splits a text into. Tokenised one by one they give the same ids, and their offsets too. */
const BERT_WORD = new RegExp(`[${ALONE}]|[^\\s${ALONE}]+`, "gu");
const MOST_WORDS = 50_000;

export class Tokenizer {
  private readonly inner: PreTrainedTokenizer;
  private readonly controls: RegExp;
  private readonly pieces = new Map<string, number[]>();
  /** Ids that end a reply. */
  readonly stops: Set<number>;
  /** The one of them that the model is trained to end with. */
  readonly end: number;

  static async read(file: (name: string) => Promise<Blob>): Promise<Tokenizer> {
    const json = async (name: string) => JSON.parse(await (await file(name)).text());
    // The library is large, and the first screen does not need it.
    const [{ PreTrainedTokenizer }, definition, config] = await Promise.all([
      import("./tokenizer-library.ts"),
      json("tokenizer.json"),
      json("tokenizer_config.json"),
    ]);
    return new Tokenizer(new PreTrainedTokenizer(definition, config), definition);
  }

  private constructor(inner: PreTrainedTokenizer, definition: { added_tokens: { content: string }[] }) {
    this.inner = inner;
    const controls = definition.added_tokens.map(({ content }) => content).filter((token) => /^[<[]./.test(token));
    const escaped = controls.map(RegExp.escape);
    this.controls = new RegExp(escaped.join("|") || "(?!)", "g");
    this.stops = new Set(this.inner.all_special_ids);
    this.end = this.inner.eos_token_id;
  }

  encode(text: string): number[] {
    return this.inner.encode(this.asText(text), { add_special_tokens: false });
  }

  decode(ids: number[]): string {
    return ids.length ? this.inner.decode(ids, { clean_up_tokenization_spaces: false }) : "";
  }

  chat(messages: Message[]): number[] {
    if (!this.inner.chat_template) {
      throw new GainfulError("model", "The model's tokenizer_config.json has no chat template. Use an instruct model.");
    }
    const turns = messages.map(({ role, content }) => ({ role, content: this.asText(content) }));
    // Templates of reasoning models close their thinking block at once when told to. Others ignore the setting.
    const options = { tokenize: false, add_generation_prompt: true, enable_thinking: false } as const;
    return this.inner.encode(this.inner.apply_chat_template(turns, options), { add_special_tokens: false });
  }

  /** `[CLS] first [SEP]`, or `[CLS] first [SEP] second [SEP]`, within `limit` tokens, and the last text's words. */
  bert(limit: number, first: string, second?: string): { encoded: Encoded; words: Word[] } {
    const ids = [this.inner.convert_tokens_to_ids("[CLS]")];
    const append = (text: string, room: number) => {
      const words: Word[] = [];
      const full = ids.length + room;
      for (const { 0: word, index } of text.slice(0, room * CHARACTERS_PER_TOKEN).matchAll(BERT_WORD)) {
        const pieces = this.piecesOf(word).slice(0, full - ids.length);
        if (pieces.length) words.push({ start: index, end: index + word.length, token: ids.length });
        if (ids.push(...pieces) === full) break;
      }
      ids.push(this.inner.sep_token_id);
      return words;
    };
    const opening = append(first, second === undefined ? limit - 2 : limit / 4);
    const encoded = { ids, second: ids.length, last: second === undefined ? 1 : ids.length };
    return { encoded, words: second === undefined ? opening : append(second, limit - ids.length - 1) };
  }

  /** The same for an encoder of either family. RoBERTa parts two texts with two separators, and has one token type. */
  pair(limit: number, first: string, second?: string, firstShare = 1 / 4): Encoded {
    if (this.inner.sep_token === "[SEP]") return this.bert(limit, first, second).encoded;
    const [open, close] = [this.inner.bos_token_id, this.inner.sep_token_id];
    const cut = (text: string, room: number) => this.encode(text.slice(0, room * CHARACTERS_PER_TOKEN)).slice(0, room);
    const opening = [open, ...cut(first, second === undefined ? limit - 2 : firstShare * limit), close];
    const ids = second === undefined ? opening : [...opening, close, ...cut(second, limit - opening.length - 2), close];
    return { ids, second: ids.length, last: second === undefined ? 1 : opening.length + 1 };
  }

  private piecesOf(word: string): number[] {
    if (this.pieces.size > MOST_WORDS) this.pieces.clear();
    const pieces = this.pieces.get(word) ?? this.encode(word);
    this.pieces.set(word, pieces);
    return pieces;
  }

  /** Breaks up any control token that someone wrote, so that it is read as the characters it is made of. */
  private asText(text: string): string {
    return text.replace(this.controls, (token) => `${token[0]} ${token.slice(1)}`);
  }
}
