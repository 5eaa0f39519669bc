"""A Moodle site, reached through the web service for its mobile app."""

from backtrail_course.errors import UserError
from backtrail_course.lms.interface import Lms
from backtrail_course.lms.web.moodle_assignment import MoodleAssignment
from backtrail_course.lms.web.moodle_service import Json, Service, answer_in, refusal
from backtrail_course.lms.web.site import Site, SiteItem


class MoodleSite(Site):
    name = MoodleAssignment.name
    token_advice = (
        "Your Moodle password can be traded for a token, and is not stored. With single sign-on, "
        "ask Moodle's administrator for a token for Moodle mobile web service."
    )

    def is_here(self) -> bool:
        """Return whether it is Moodle. One with its services off is refused at once."""
        response = self.session.get(
            f"{self.session.address}/login/token.php", params={"appsitecheck": 1}
        )
        try:
            answer = response.json()
        except ValueError:
            return False
        if isinstance(answer, dict) and "errorcode" in answer and "reproductionlink" in answer:
            raise refusal(answer, self.session)
        return bool(answer == {"appsitecheck": "ok"})

    def token_for(self, username: str, password: str) -> str:
        """Return the token that Moodle trades for this password."""
        self.session.secrets.append(password)
        form = {"username": username, "password": password, "service": "moodle_mobile_app"}
        response = self.session.post(f"{self.session.address}/login/token.php", form)
        return str(answer_in(response, self.session)["token"])

    def courses(self) -> list[SiteItem]:
        return [SiteItem(str(each["id"]), each["fullname"]) for each in self._courses()]

    def assignments(self, course: str) -> list[SiteItem]:
        return [SiteItem(str(each["id"]), each["name"]) for each in self._assignments(course)]

    def open(self, course: str, assignment: str) -> Lms:
        for settings in self._assignments(course):
            if str(settings["id"]) == assignment:
                return MoodleAssignment(Service(self.session), settings)
        raise UserError(f"the course in Moodle has no assignment {assignment}")

    def _courses(self, *ids: str) -> list[Json]:
        """Return these courses, or else all of the user's, if they may give marks there."""
        wanted = {"courseids": ids, "capabilities": ["mod/assign:grade"]}
        [answer] = Service(self.session).call(("mod_assign_get_assignments", wanted))
        return list(answer["courses"])

    def _assignments(self, course: str) -> list[Json]:
        if not (found := self._courses(course)):
            raise UserError(f"you may not give marks in Moodle's course {course}: connect again")
        return list(found[0]["assignments"])
