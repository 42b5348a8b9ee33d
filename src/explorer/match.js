// The moves played from a starting position, by one person or against the table.

import { nameOf, probe } from "./api.js";

/** @import { Answer, Move, Query } from "./api.js" */

export class Match {
  /** @type {{move: Move, before: Answer}[]} */
  played = [];

  /**
   * The table's side, counted as `#side` does.
   * @type {number | null}
   */
  #tableSide = null;

  /**
   * @param {Answer} start
   * @param {string} metric
   */
  constructor(start, metric) {
    this.now = start;
    this.metric = metric;
  }

  /** @param {Query} query */
  static async open(query) {
    return new Match(await probe(query), query.metric);
  }

  get isSolitaire() {
    return nameOf(this.now.game) === "knight-tour";
  }

  /** Who is to move: 0 for the side that moved first, and 1 for the other. */
  get #side() {
    return this.played.filter(({ move }) => !move.keeps_turn).length % 2;
  }

  get hasOpponent() {
    return this.#tableSide !== null;
  }

  get isTablesTurn() {
    return this.#side === this.#tableSide;
  }

  /** Whether the person has made a move. */
  get canUndo() {
    const handover = this.played.findIndex(({ move }) => !move.keeps_turn);
    if (this.#tableSide !== 0) return this.played.length > 0;
    return handover >= 0 && this.played.length > handover + 1;
  }

  /** @returns {Query} */
  get query() {
    return { game: this.now.game, metric: this.metric, position: this.now.position };
  }

  /** @param {string} turn The table's turn from here on: `first`, `second` or `none`. */
  async setOpponent(turn) {
    const plays = turn !== "none" && !this.isSolitaire;
    this.#tableSide = plays ? (this.#side + Number(turn === "second")) % 2 : null;
    await this.#reply();
  }

  /** @param {Move} move */
  async play(move) {
    const after = await probe({ ...this.query, position: move.position });
    this.played.push({ move, before: this.now });
    this.now = after;
    await this.#reply();
  }

  /** Goes back to the person's last turn. */
  undo() {
    if (!this.canUndo) return;
    do this.now = this.played.pop()?.before ?? this.now;
    while (this.isTablesTurn);
  }

  async #reply() {
    const [best] = this.now.moves;
    if (this.isTablesTurn && best) await this.play(best);
  }
}
