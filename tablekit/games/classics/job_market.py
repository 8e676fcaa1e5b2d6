"""Job-market signalling, after Spence (1973), with two types, two signals and two jobs."""

from tablekit.toolkit import Card, CardGame, Rule, Table, TableView, Zone, whole

WORKER = 0
EMPLOYER = 1
TYPE = "type:p0"
WAGES = {"manager": 6, "clerk": 2}
BEST_JOB = {"able": "manager", "average": "clerk"}


class JobMarket(CardGame):
    """The worker, p0, draws a card and is able or average, and may then `study` for a degree or `skip` it. A degree
    teaches nothing, but costs an able worker less. The employer, p1, sees only the degree, and may `hire manager`, for
    a wage of 6, or `hire clerk`, for 2. The employer gets 1 for an able manager or an average clerk.
    """

    name = "job-market"
    title = "Job-market signalling"
    names = ("Worker", "Employer")
    natural_questions = (TYPE,)
    faces = {
        "able": Card("Able", text="Makes a good manager."),
        "average": Card("Average", text="Makes a good clerk."),
    }
    phrases = {
        "card": "p0 draws a type: {cards}",
        "study": "{mover} studies for a degree",
        "skip": "{mover} skips college",
        "hire": "{mover} hires p0 as a {0}",
    }
    prompts = {"study": "Study for a degree, or skip it.", "hire": "Hire the worker as a manager or as a clerk."}
    effects = {
        "study": "You pay for the degree, and the employer sees it.",
        "skip": "You pay nothing, and the employer sees that you have no degree.",
        "hire manager": "You get 1 if the worker is able.",
        "hire clerk": "You get 1 if the worker is average.",
    }
    refusals = {"hire": "the jobs are manager and clerk"}

    def __init__(
        self, players: int = 2, *, able: int = 1, average: int = 2, able_cost: int = 1, average_cost: int = 5
    ) -> None:
        self.deck = ["able"] * whole("able", able, 1, 99) + ["average"] * whole("average", average, 1, 99)
        self.costs = {"able": whole("able_cost", able_cost, 0), "average": whole("average_cost", average_cost, 0)}
        players = whole("players", players, 2, 2)
        super().__init__(players, able=able, average=average, able_cost=able_cost, average_cost=average_cost)

    def zones(self) -> list[Zone]:
        return [Zone("deck", self.deck), Zone(TYPE, seen_by="owner")]

    def rules(self, t: Table) -> Rule:
        yield t.draw("deck", TYPE)
        (signal,) = yield t.choose(WORKER, "study", "skip")
        _, job = yield t.choose(EMPLOYER, "hire manager", "hire clerk")
        (kind,) = t.reveal(TYPE)[TYPE]
        worker = WAGES[job] - (self.costs[kind] if signal == "study" else 0)
        employer = int(job == BEST_JOB[kind])
        return t.pay(
            (worker, employer), job, f"p{WORKER} is {kind}, and makes a {'good' if employer else 'poor'} {job}."
        )

    def aim(self, view: TableView) -> str:
        if view.seat == EMPLOYER:
            return "Make an able worker a manager, and an average one a clerk."
        costs = f"{self.costs['able']} if you are able, and {self.costs['average']} if not"
        return f"Earn the most: a manager gets {WAGES['manager']} and a clerk {WAGES['clerk']}. A degree costs {costs}."
