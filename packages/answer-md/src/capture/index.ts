// Takes answers out of a chat page, saved or live.
export { captureAnswer } from "./capture-answer.js";
export {
  type Conversation,
  type ConversationOptions,
  captureConversation,
  type Turn,
} from "./conversation/capture-conversation.js";
export type { ChatProduct } from "./conversation/products.js";
export { type ConversationPageOptions, captureConversationPage } from "./live/capture-conversation-page.js";
export { capturePage, type PageOptions } from "./live/capture-page.js";
export type { LivePage } from "./live/read-page.js";
export type { Capture, CaptureCode, CaptureOptions } from "./options.js";
