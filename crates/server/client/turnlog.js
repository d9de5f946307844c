export { Client } from "./lib/client.js";
export { TurnlogError } from "./lib/error.js";
export { withNonce } from "./lib/random.js";
export { verifyReceipt } from "./lib/receipt.js";
