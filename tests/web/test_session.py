from contextlib import closing

from dicecam.session import Session
from dicecam.store.settings import Settings


def test_a_roll_declared_in_the_console_keeps_the_command_lines_numbering(dicecam_home):
    standing = {"numbering": "black=C,white=A,red=D,blue=B"}
    with closing(Session(dicecam_home, Settings(set="go-first"), standing=standing)) as session:
        assert dict(session.declaration({"kind": "check", "black": 3, "red": 2}).numbering)["black"] == "C"
