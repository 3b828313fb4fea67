"""Under a report: Plot, Details and Why. Each opens one private message that edits itself."""

from collections.abc import Iterator
from dataclasses import replace

from bot.referee.games.briefings import ordered_tracks, view_for
from bot.referee.model.buttons import (
    FullReport,
    OpenDetails,
    OpenPlot,
    OpenWhy,
    Reply,
    ReportAction,
)
from bot.referee.model.callers import Caller
from bot.referee.model.messages import Button, Card, Field, Message, literal
from bot.referee.model.paging import paged
from bot.referee.reports import intelligence, why
from bot.referee.store.backend import UseCases
from bot.referee.store.open_game import OpenGame
from bot.referee.store.presses import on_press
from bot.referee.worker.drawing import moved_plot
from game.core.choices.tree import key_of
from game.core.errors import Refusal as RulesRefusal
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.view import Unit, View
from renders import details
from renders.plot.shading import key_for, whereabouts
from renders.wording import contact_name, contact_place, ranked_contacts

_ZOOMS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
_USUAL_ZOOM = _ZOOMS.index(1)
_FRAME = 64
"""Pans are counted in this many parts of the usual frame, so that zooming keeps the middle."""
_UNMOVED = 3 * _FRAME
"""A pan of nothing, as a button's numbers cannot be negative. It is also the farthest pan."""
_SHORT_FIELD = 24
_MOST_ODDS = 4


class MovePlot(ReportAction, verb="move"):
    reply = Reply.REPLACE
    page: int = 0
    zoom: int = _USUAL_ZOOM
    right: int = _UNMOVED
    up: int = _UNMOVED
    centre: str = ""
    shading: int | None = None


class ShowDetails(ReportAction, verb="detail"):
    reply = Reply.REPLACE
    unit_page: int = 0
    contact_page: int = 0
    subject: str = ""


class ShowWhy(ReportAction, verb="because"):
    reply = Reply.REPLACE
    page: int = 0
    number: int = 0


class Browsing(UseCases):
    @on_press(OpenPlot, MovePlot)
    def _plot_pressed(self, caller: Caller, pressed: ReportAction) -> Message:
        at = pressed if isinstance(pressed, MovePlot) else MovePlot(pressed.game_id, pressed.turn)
        at = replace(at, zoom=min(at.zoom, len(_ZOOMS) - 1))
        with self.backend.read_for(caller) as game:
            view = _view(game, at.turn)
            tracks, heading = ordered_tracks(game, view), intelligence.plot_heading(game, view)
        shaded = whereabouts(view) if at.shading else []
        centres, zoom = _centres(view), _ZOOMS[at.zoom]
        centre = next((point for name, _, point in centres if key_of(name) == at.centre), None)
        right, up = (
            (min(one, 2 * _UNMOVED) - _UNMOVED) / _FRAME * zoom for one in (at.right, at.up)
        )
        closer = replace(at, zoom=max(at.zoom, _USUAL_ZOOM + 1), right=_UNMOVED, up=_UNMOVED)
        options = (replace(closer, centre=key_of(name)).button(label) for name, label, _ in centres)
        menu = paged("Centre on", options, at.page, lambda page: replace(at, page=page))
        return Message(
            heading + f" · zoom {zoom:g}" * (zoom != 1) + f"\n{key_for(shaded)}" * bool(at.shading),
            (moved_plot(view, [*tracks, *shaded], zoom, centre, (right, up)),),
            tuple(_moves(at)),
            menus=(menu,),
        )

    @on_press(OpenDetails, ShowDetails)
    def _details_pressed(self, caller: Caller, pressed: ReportAction) -> Message:
        at = (
            pressed
            if isinstance(pressed, ShowDetails)
            else ShowDetails(pressed.game_id, pressed.turn)
        )
        with self.backend.read_for(caller) as game:
            view = _view(game, at.turn)
            card = card_of(game, view, at.subject)
            heading = intelligence.plot_heading(game, view)

        def option(name: str, label: str, detail: str) -> Button:
            return replace(at, subject=key_of(name)).button(label, detail=detail)

        units = (option(u.id, u.name, u.description) for u in view.units if u.takes_orders)
        contacts = (
            option(one.track, contact_name(one), contact_place(view, one))
            for one in ranked_contacts(view)
        )
        menus = (
            paged("A unit", units, at.unit_page, lambda page: replace(at, unit_page=page)),
            paged(
                "A contact", contacts, at.contact_page, lambda page: replace(at, contact_page=page)
            ),
        )
        return Message(
            heading + "\nChoose a unit or a contact." * (card is None),
            buttons=(FullReport(at.game_id, at.turn).button("Full report"),),
            menus=menus,
            cards=(card,) if card else (),
        )

    @on_press(OpenWhy, ShowWhy)
    def _why_pressed(self, caller: Caller, pressed: ReportAction) -> Message:
        at = pressed if isinstance(pressed, ShowWhy) else ShowWhy(pressed.game_id, pressed.turn)
        with self.backend.read_for(caller) as game:
            view = _view(game, at.turn)
            number = at.number or int(len(view.events) == 1)
            asking = f"{game.name}\nChoose an event to see the rule and the roll behind it."
            answer = why.why(game, number, at.turn) if number else Message(asking)
        options = (
            replace(at, number=n).button(f"({n}) {event.text}", detail=view.clock.say(event.time_s))
            for n, event in enumerate(view.events, 1)
        )
        menu = paged("An event", options, at.page, lambda n: replace(at, page=n), chosen=(str(at),))
        return replace(answer, menus=(menu,))


def _view(game: OpenGame, turn: int) -> View:
    """The latest has this turn's orders entered."""
    shown = game.history.released(turn)
    if turn == game.row.turn - 1:
        return intelligence.working_view(game)
    return view_for(game, intelligence.viewer(game), shown)


def _centres(view: View) -> list[tuple[str, str, Point]]:
    """Ships, then contacts, then aircraft: a name for each, its label and its place."""
    units = [
        (u, (u.id, u.name, u.point))
        for u in view.commandable
        if u.point and u.state == UnitState.ACTIVE
    ]
    contacts = [(c.track, contact_name(c), c.point) for c in ranked_contacts(view) if c.point]
    return [
        *(centre for unit, centre in units if unit.domain != Domain.AIR),
        *contacts,
        *(centre for unit, centre in units if unit.domain == Domain.AIR),
    ]


def _moves(at: MovePlot) -> Iterator[Button]:
    step = round(_FRAME / _ZOOMS[at.zoom] / 2)
    offered = set()
    for label, right, up in (("←", -1, 0), ("↑", 0, 1), ("↓", 0, -1), ("→", 1, 0)):
        moved = replace(at, right=at.right + right * step, up=at.up + up * step)
        if all(0 <= one <= 2 * _UNMOVED for one in (moved.right, moved.up)):
            offered.add(moved)
            yield moved.button(label)
    zooms = [("Zoom in", at.zoom + 1), ("Zoom out", at.zoom - 1)]
    others = {replace(at, zoom=n): label for label, n in zooms if 0 <= n < len(_ZOOMS)}
    # Discord refuses two buttons that do the same.
    if (usual := MovePlot(at.game_id, at.turn, at.page, shading=at.shading)) not in (at, *offered):
        others.setdefault(usual, "Reset")
    others[replace(at, shading=None if at.shading else 1)] = (
        "No shading" if at.shading else "Where could he be?"
    )
    for place, (moved, label) in enumerate(others.items()):
        yield moved.button(label, starts_row=not place)


def card_of(game: OpenGame, view: View, key: str) -> Card | None:
    for unit in view.units:
        if key_of(unit.id) == key:
            rows = [
                *details.unit_rows(view, unit),
                ("Orders", "\n".join(details.in_force(view, [unit.name]))),
            ]
            return Card(literal(unit.name), literal(unit.description), _fields(rows))
    for contact in view.contacts:
        if key_of(contact.track) == key:
            rows = [*details.contact_rows(view, contact), *_odds(game, view, contact)]
            return Card(literal(contact_name(contact)), fields=_fields(rows))
    return None


def _fields(rows: details.Rows) -> tuple[Field, ...]:
    return tuple(Field(name, text, len(text) <= _SHORT_FIELD) for name, text in rows if text)


def _odds(game: OpenGame, view: View, contact: Contact) -> details.Rows:
    """Of the nearest unit of each class, for the first few that have any."""
    there, rows = contact.point, details.Rows()
    if there is None or view.side not in view.sides or view.over or contact.last.destroyed:
        return rows
    placed = [(view.space.distance(u.point, there), u) for u in view.commandable if u.point]
    nearest: dict[str, Unit] = {}
    for _, unit in sorted(placed, key=lambda pair: pair[0]):
        nearest.setdefault(unit.description, unit)
    for unit in nearest.values():
        try:
            steps = game.history.match.staff.odds(view, unit, contact.track)
        except RulesRefusal:
            continue
        if lines := [literal(f"{step.label}: {step.value}") for step in steps if step.is_result]:
            rows.append((f"{literal(unit.name)}'s chances", "\n".join(lines)))
        if len(rows) == _MOST_ODDS:
            break
    return rows
