// How each chat product marks up a conversation.

/** All but `name` and `numberedBy` are CSS selectors. */
export interface ChatProduct {
  readonly name: string;
  /** Matches on this product's pages, and on no other's. Default: `answer`. */
  readonly page?: string;
  /** A whole question. A match inside another turn is a part of that. */
  readonly question: string;
  /** A whole answer. */
  readonly answer: string;
  /** Where an answer's own words are. Prose elsewhere in it is kept, with a warning. Default: all of it. */
  readonly prose?: string;
  /** What is left out, besides buttons and the like. */
  readonly controls?: string;
  /** The panel of the model's reasoning, which is kept apart from its answer. */
  readonly reasoning?: string;
  /** Shown only while an answer is being written. Outside any answer, as a stop button is, it means the last. */
  readonly writing?: string;
  /** The attribute of a turn that ends in its number, which shows when turns are missing. */
  readonly numberedBy?: string;
}

export const SELECTOR_KEYS = ["page", "question", "answer", "prose", "controls", "reasoning", "writing"] as const;

export const PRODUCTS: readonly ChatProduct[] = [
  {
    name: "ChatGPT",
    page: "[data-testid^=conversation-turn], [data-turn] [data-message-author-role], [data-message-author-role] .markdown, [data-message-model-slug], [data-content-search-unit-key]",
    question:
      "[data-turn=user], [data-testid^=conversation-turn]:has([data-message-author-role=user]), [data-message-author-role=user], [data-content-search-unit-key$=':user']",
    answer:
      "[data-turn=assistant], [data-testid^=conversation-turn]:has([data-message-author-role=assistant]), [data-message-author-role=assistant], [data-content-search-unit-key$=':assistant']",
    prose: "[data-message-author-role=assistant], [data-chatgpt-selection-message-id]",
    controls: "div:has(> [data-testid$=turn-action-button]), h4[data-conversation-role]",
    writing: "[data-testid=stop-button], .result-thinking",
    numberedBy: "data-testid",
  },
  {
    name: "Claude",
    page: ".font-claude-response, .font-claude-message, [data-test-render-count] [data-testid=user-message]",
    // A question may be only a pasted text or a file.
    question:
      "[data-testid=user-message], [data-test-render-count]:not(:has([data-testid=user-message], [data-is-streaming])) .flex-wrap:has([data-testid=file-thumbnail])",
    answer: ":is([data-is-streaming], [data-test-render-count]) .font-claude-response, .font-claude-message",
    prose: ".standard-markdown, .progressive-markdown, .font-claude-message",
    reasoning:
      ".row-start-1:has(button[class~='group/status']), .font-ui:has(> button[aria-expanded], > button[class~='group/row'], > button[class~='group/collapse-indicator'])",
    writing: "[data-is-streaming=true]",
  },
  {
    name: "Gemini",
    page: "user-query, model-response",
    question: "user-query",
    answer: "model-response",
    prose: "message-content",
    controls:
      ".cdk-visually-hidden, .response-container-header, .response-container-footer, .response-footer, message-actions, gem-processing-card",
    reasoning: "model-thoughts",
    writing: ".send-button.stop",
  },
  {
    name: "Perplexity",
    page: "[id^=markdown-content-], [class~='group/query']",
    question: "[class~='group/query']",
    answer: "[id^=markdown-content-], .prose[data-renderer=lm]",
    writing: "[data-testid=stop-generating-response-button], button[aria-label^='Stop response']",
  },
  {
    name: "Grok",
    page: ".response-content-markdown, .group > .message-bubble",
    question:
      "[id^=response-].items-end .message-bubble, .group:has(> .action-buttons [aria-label=Edit]) > .message-bubble",
    answer: ".message-bubble",
    reasoning: ".thinking-container",
    writing: "button[aria-label='Stop model response']",
  },
];
