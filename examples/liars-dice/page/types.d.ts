import type { Client, Command } from "../client/turnlog.js";

export type Session = { client: Client; player: string };
export type Account = { name: string | null; coins: number; rating: number };
export type Rating = { player: string; name: string | null; rating: number };
export type Listing = { room: string; started: boolean; size: number; players: number; dice: number; fee: number };

export type Bid = { count: number; face: number };

export type SeatView = {
  seat: string;
  name: string | null;
  bot: boolean;
  dice_left: number;
  dice: number[] | null;
  rank: number | null;
};

export type Showdown = {
  caller: string;
  bidder: string;
  bid: Bid;
  found: number;
  loser: string;
  cups: Record<string, number[]>;
};

export type RoomView = {
  phase: "gathering" | "shaking" | "bidding" | "won" | "settled" | "cancelled";
  size: number;
  pot: number;
  round: number;
  seats: SeatView[];
  bids: { seat: string; bid: Bid }[];
  showdown: Showdown | null;
  commitment: string | null;
};

/** What one tab has sent and seen in one match. Its hands are by round. */
export type Notes = { commitment?: string | null; shake?: Command; hands: Record<number, number[]> };
