"""Plays a duel through the client that scripts/check-openapi generates, and reads what is left of it."""

import os
from typing import TypeVar

from turnlog_client import AuthenticatedClient, models
from turnlog_client.api.default import (
    get_moves,
    get_receipt,
    get_state_character,
    get_state_duel,
    get_state_game,
    get_state_troop,
    query_history,
    query_levels,
    query_standings,
    submit,
)

T = TypeVar("T")

# schemathesis asks for streams by this id afterwards.
ID = "first"
URL = os.environ["TURNLOG_URL"]
host = AuthenticatedClient(base_url=URL, token=os.environ["TURNLOG_TOKEN"])


def expect(wanted: type[T], answer: object) -> T:
    assert isinstance(answer, wanted), answer
    return answer


def state() -> models.TurnlogStateDuel:
    return expect(models.TurnlogStateDuel, get_state_duel.sync(ID, client=host))


for troop, strength in [("shu", 97), ("wei", 60)]:
    general = models.General(name=f"General of {troop}", strength=strength, intelligence=70, command=80)
    muster = models.TroopMuster(type_="troop.muster", troop=troop, force=troop, general=general, player=True)
    expect(models.Accepted, submit.sync(client=host, body=muster))
start = models.DuelStart(type_="duel.start", duel=ID, attacker="shu", defender="wei", seed="5e" * 32)
expect(models.Accepted, submit.sync(client=host, body=start))

while (duel := state()).state != models.DuelState.ENDED:
    for side in [side for side in models.Side if getattr(duel, side.value).waiting]:
        situation = get_moves.sync(models.GetMovesKind.DUEL, ID, client=host, seat=side.value)
        assert expect(models.Situation, situation).moves
        choice = models.DuelChoose(type_="duel.choose", duel=ID, side=side, decision=models.Decision.ATTACK)
        expect(models.TurnlogWouldAccept, submit.sync(client=host, body=choice, dry_run=True))
        expect(models.Accepted, submit.sync(client=host, body=choice))
    expect(models.Accepted, submit.sync(client=host, body=models.DuelPlay(type_="duel.play", duel=ID)))

refusal = expect(models.Problem, submit.sync(client=host, body=models.DuelPlay(type_="duel.play", duel=ID)))
assert refusal.code == "duel_ended"
assert len(expect(models.Receipt, get_receipt.sync(ID, client=host)).turns) == duel.turn > 0
expect(models.TurnlogStateTroop, get_state_troop.sync("shu", client=host))
standings = query_standings.sync(client=host, order="-wins", rank_troop="shu", count=True)
ranked = expect(models.QueryStandingsResponse200, standings)
assert (ranked.rank, ranked.count, ranked.items[0].wins) == (1, 2, 1)
assert expect(models.QueryHistoryResponse200, query_history.sync(client=host, where_stream=f"duel/{ID}")).items

# A game's level is a colour, and a character's a number.
submit.sync(client=host, body=models.GameStart(type_="game.start", game=ID))
submit.sync(client=host, body=models.CharacterCreate(type_="character.create", character=ID))
expect(models.TurnlogStateGame, get_state_game.sync(ID, client=host))
expect(models.TurnlogStateCharacter, get_state_character.sync(ID, client=host))
levels = expect(models.QueryLevelsResponse200, query_levels.sync(client=host))
assert [row.level for row in levels.items] == [1, models.Level.BLUE]
