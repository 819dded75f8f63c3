"""The Timeline page's panel that proposes what a person was doing, and takes their word on it."""

from datetime import datetime, time, timedelta
from pathlib import Path

import streamlit as st

from lpami.api.time_use import ACTIVITIES, Occasion
from lpami.api.timelines import PersonalTimeline
from lpami.dashboard import access, data, jobs, markup, scope, storyboard
from lpami.model.inference import Proposal
from lpami.model.stories import Picture
from lpami.model.time.periods import Period
from lpami.model.wording import listed

MOST_PROPOSALS = 6
_COMPANIONS = ("alone", "partner", "children", "family", "friends", "colleagues", "others")


def show(life: PersonalTimeline) -> None:
    may_change = access.is_owner() and not data.log().synthetic
    occasion = _occasion(life)
    found = data.kept(lambda: data.log().timeuse.propose(**occasion), "proposals", occasion)
    if photo := occasion.get("photo"):
        storyboard.photos([Picture(str(photo), "")])
    markup.muted("Known: " + "; ".join(f"{name} {text}" for name, text in found.evidence.items()) + ".")

    def say(*activities: str) -> None:
        jobs.change("Learning", lambda log: log.timeuse.confirm(*activities, **occasion))

    if found.confirmed:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.notice(f"You said that it was {listed(found.confirmed)}.")
            if may_change and st.button("Take that back"):
                say()
    cards = st.grid(3, min_column_width=260)
    for proposal in found.activities[:MOST_PROPOSALS]:
        with cards.container(border=True, height="stretch"):
            _card(proposal)
            if may_change and proposal.activity not in found.confirmed:
                text = "This too" if found.confirmed else "Yes, this"
                if st.button(text, key=f"confirm {proposal.activity}", disabled=bool(jobs.running())):
                    say(*found.confirmed, proposal.activity)
    if may_change:
        key = f"other {occasion} {found.confirmed}"
        if other := st.selectbox("Something else", sorted(ACTIVITIES), None, key=key, width=280):
            del st.session_state[key]
            say(*found.confirmed, other)
        if st.button("Infer contexts and time use for the whole log", disabled=bool(jobs.running())):
            jobs.change("Inferring", lambda log: log.infer())


def _occasion(life: PersonalTimeline) -> Occasion:
    days, occasion = life.logged_days, Occasion(person=life.person)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input(
            "Day", days[-1], days[0], days[-1], key="guess day", format="YYYY-MM-DD", width=160, **scope.KEPT
        )
        photos = data.log().photos.find(status="used", people=[life.person], period=Period(day, day))
        names = {photo.path: f"{photo.taken:%H:%M}, {photo.tag}, {Path(photo.path).name}" for photo in photos}
        paths = sorted(names, key=names.__getitem__)
        if paths and (chosen := st.selectbox("Photo", paths, None, names.__getitem__, placeholder="None", width=280)):
            occasion["photo"] = chosen
        else:
            start = datetime.combine(day, st.time_input("From", time(12), key="guess from", width=110, **scope.KEPT))
            end = datetime.combine(day, st.time_input("To", time(13), key="guess to", width=110, **scope.KEPT))
            occasion.update({"at": start, "until": end + timedelta(end < start)})
        occasion["companion"] = (
            ", ".join(st.multiselect("With", _COMPANIONS, placeholder="As logged", width=260)) or None
        )
    return occasion


def _card(proposal: Proposal) -> None:
    markup.card_title(markup.capital(proposal.activity), f"{proposal.probability:.0%} · {proposal.activity_class}")
    st.progress(proposal.probability)
    reasons = [f"{evidence} ({factor:g} times as likely)" for evidence, factor in proposal.reasons[:3]]
    markup.muted(f"Because of {listed(reasons)}." if reasons else "Nothing points to it in particular.")
