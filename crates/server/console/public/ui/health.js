import { label } from "../lib/format.js";
import { badge } from "./parts.js";

/** @type {(health: Projection["health"]) => Child} */
export const healthBadge = (health) =>
  health === "ok" ? badge("Healthy", "good") : badge(label(health), health === "building" ? "warn" : "bad");
