"""What people see of a live class. Each screen has its code, its template and its styles side by side.

`phone.py` is a student's screen, and `take_home.py` the page that a student downloads. `teacher_panel.py` is the
teacher's, with `asking.py` for its questions, and `widget.py` shows it in a notebook. `reveal.py` and `class_play.py`
are the two pictures for the projector. `page.html` and `page.js` are the one page that the server gives a browser.
"""

PAGE = "ui/classroom/screens/page"
PHONE = "ui/classroom/screens/phone"
PANEL = "ui/classroom/screens/teacher_panel"
PROJECTOR = "ui/classroom/screens/projector"
TAKE_HOME = "ui/classroom/screens/take_home"
STYLE_SHEETS = ("ui/belief_panel.css", f"{PHONE}.css", f"{PANEL}.css", f"{PROJECTOR}.css")
