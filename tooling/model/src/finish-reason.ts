// Whether a model ended its reply by itself, in any provider's words. LangChain may join a stream's reasons: "stopstop".
const ENDED_BY_MODEL =
  /^(?:finish_reason_)?(?:stop(?:ped|_sequence)?|end(?:_turn|oftext)?|eos(?:_token)?|completed?|finished|success|normal|tool[_-](?:calls?|use)|function_call){1,9}$/i;

/** Any other word, such as `length` or `content_filter`, is the server's doing. No word tells nothing. */
export function wasCutOff(finishReason: unknown): boolean {
  return typeof finishReason === "string" && finishReason !== "" && !ENDED_BY_MODEL.test(finishReason);
}
