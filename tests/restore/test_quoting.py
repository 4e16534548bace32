"""A restored value stays one literal. Each row's code is run or parsed, and must give the value back."""

import csv
import io
import json
import shutil
import sqlite3
import subprocess

import lxml.html
import pytest
import yaml

from nymgate.restore.matcher import Matcher
from nymgate.restore.nesting import Nesting
from nymgate.types import Entity, Mention, Placeholder

VALUES = [
    "Siobhan O'Brien",
    "pa$x9`id`",
    'ООО "Ока" & <Co>',
    "a\\b {c} ${d}",
    "Flat 2, Leeds: #4",
    "x'; DROP TABLE t; --",
]
SECRET = Placeholder("SECRET", 1)


def restore(reply, value, before="somewhere else: ", **options):
    entities = {SECRET: Entity(SECRET, (Mention(value, before, spelling=1),))}
    outputs = set()
    for chunks in ([reply], reply):
        matcher = Matcher(entities, frozenset({"SECRET"}), **options)
        outputs.add("".join(map(matcher.feed, chunks)) + matcher.flush())
    (output,) = outputs
    return output


def call(tool, value, before="somewhere else: ", **arguments):
    return json.loads(restore(json.dumps(arguments), value, before, is_json=True, is_code=True, tool=tool))


def run(program, flag, code):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    return subprocess.run([program, flag, code], capture_output=True, encoding="utf-8", check=True).stdout.rstrip("\n")


def python(code):
    exec(code, names := {})
    return names["x"]


READERS = {
    "sh": lambda code: run("sh", "-c", code),
    "js": lambda code: run("node", "-e", code),
    "sql": lambda code: sqlite3.connect(":memory:").execute(code).fetchone()[0],
    "python": python,
    "json": lambda code: json.loads(code)["x"],
    "yaml": lambda code: yaml.safe_load(code)["x"],
    "csv": lambda code: list(csv.reader(io.StringIO(code)))[1][1],
    "html": lambda code: (element := lxml.html.fromstring(code)).get("title") or element.text,
}
CODE = [
    ("sh", 'printf %s "§"'),
    ("sh", "# don't\nprintf %s '§'"),
    ("sh", "printf %s §"),
    ("sh", "cat <<EOF\n§\nEOF"),
    ("sh", "cat <<'EOF'\n§\nEOF"),
    ("sh", "cat <<EOF >/dev/null\nit's\nEOF\nprintf %s '§'"),
    ("sh", "sh -c \"printf %s '§'\""),
    ("sh", "printf %s \"$(cat <<'EOF'\nit's \"a)\n§\nEOF\n)\" | tail -n 1"),
    ("sh", "printf %s \"$(printf %s '§')\""),
    ("sh", 'x="$(echo "a")"; printf %s "§"'),
    ("sh", "x=$((1<<2))\ncat <<END-X >/dev/null\nit's\nEND-X\nprintf %s '§'"),
    ("sh", "echo OLD | sed 's/OLD/§/'"),
    ("sh", "printf '%s\\n' x'§' | sed -nE \"s/^x(§)/\\\\1/p\""),
    ("python", "x = r'§'"),
    ("js", "'a'.replace(/'/g, ''); console.log('§')"),
    ("js", "console.log(`${String('§')}`)"),
    ("js", "console.log(String.raw`§`)"),
    ("html", "<p\n  title='§'>x</p>"),
    ("sql", "-- who's this?\nSELECT '§' WHERE 'it''s' != ''"),
    ("python", "# it's\nx = '§'"),
    ("python", '"""It\'s."""\nx = f"§"'),
    ("python", 'x = """§"""'),
    ("js", "// it's\nconsole.log('§')"),
    ("js", "console.log(`§`)"),
    ("json", '{"x": "§"}'),
    ("yaml", "x: §\n"),
    ("yaml", "x: '§'\n"),
    ("yaml", 'x: "§"\n'),
    ("csv", "a,b,c\n1,§,3\n"),
    ("csv", 'a,b\n1,"§"\n'),
    ("html", "<p>§</p>"),
    ("html", "<p class='a' title=\"§\">x</p>"),
    ("html", "<p title='§'>x</p>"),
]


@pytest.mark.parametrize(("language", "code"), CODE)
def test_a_value_in_a_fence_stays_a_literal(language, code):
    for value in VALUES:
        for token in ("[SECRET_1]", "[SECRET_1.1]"):
            reply = restore(f"Here:\n```{language}\n{code.replace('§', token)}\n```\nIt's [SECRET_1].", value)
            restored, _, prose = reply.partition(f"{language}\n")[2].rpartition("\n```")
            assert READERS[language](restored) == value
            assert prose == f"\nIt's {value}."


@pytest.mark.parametrize("value", VALUES)
def test_a_shell_tool_gets_the_value_whole(value):
    script = 'printf %s "[SECRET_1.1]"'
    assert run("sh", "-c", call("Bash", value, 'PASSWORD="', command=script)["command"]) == value
    assert run(*call("shell", value, command=["sh", "-c", script])["command"]) == value
    assert call("shell", value, command=["printf", "%s", "[SECRET_1]"])["command"][2] == value
    assert run("sh", "-c", restore(script, value, is_code=True, tool="shell")) == value


def test_code_inside_a_command_is_escaped_for_both():
    command = call("Bash", "O'Brien $5", command="psql -c \"SELECT '[SECRET_1]'\"")["command"]
    assert command == "psql -c \"SELECT 'O''Brien \\$5'\""
    command = call("Bash", "a\"b'", command='printf %s \'{"x": "[SECRET_1]"}\'')["command"]
    assert json.loads(run("sh", "-c", command)) == {"x": "a\"b'"}


@pytest.mark.parametrize(
    ("source", "value", "path", "written", "landed"),
    [
        ("VALUES ('", "O''Brien", "a.sql", "WHERE name = '§'", "WHERE name = 'O''Brien'"),
        ("name = '", "O\\'Brien", "a.py", "other = '§'", "other = 'O\\'Brien'"),
        ("<td>", "Lee &amp; Co", "a.html", "<h1>§</h1>", "<h1>Lee &amp; Co</h1>"),
        ('name = "', "O'Brien", "a.py", "other = '§'", "other = 'O\\'Brien'"),
        ('name = "', "O'Brien", "a.py", "# don't ask §", "# don't ask O'Brien"),
        ('name = "', "O'Brien", "notes.txt", "it is '§'", "it is 'O'Brien'"),
        ('  echo "', "pa$x9", "run.sh", 'echo "§"', 'echo "pa$x9"'),  # a copy of the file's own line
        ("<p>", "Lee & Co", "a.html", "  <p>§</p>", "  <p>Lee & Co</p>"),
    ],
)
def test_nothing_is_escaped_twice_and_a_copy_stays_a_copy(source, value, path, written, landed):
    written = written.replace("§", "[SECRET_1.1]")
    assert call("Edit", value, source, file_path=path, new_string=written)["new_string"] == landed
    patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n+%s\n*** End Patch"
    assert restore(patch % written, value, source, is_code=True, tool="apply_patch") == patch % landed


def test_encoded_brackets_give_an_encoded_value():
    reply = "q=%5BSECRET_1%5D &#91;SECRET_1&#93; &#x5B;SECRET_1.1&#x5D; 5% &"
    assert restore(reply, "a&b c") == "q=a%26b%20c a&amp;b c a&amp;b c 5% &"


def script(code, value, before="somewhere else: "):
    """What the JavaScript of Codex's `exec` tool passes to another tool."""
    tools = "const tools = {exec_command: it => console.log(it.cmd), apply_patch: console.log};"
    return run("node", "-e", tools + restore(code, value, before, is_code=True, tool="exec"))


def file_of(patch):
    """The last file that a patch adds."""
    return "\n".join(line[1:] for line in patch.rpartition("Add File")[2].splitlines() if line.startswith("+"))


PATCH = (
    "*** Begin Patch\n*** Add File: a.sql\n+SELECT 1;\n*** Add File: a.py\n+y = 1\n+x = '[SECRET_1.1]'\n*** End Patch"
)


@pytest.mark.parametrize("literal", [json.dumps, "`{}`".format, "String.raw`{}`".format])
def test_a_script_that_calls_tools_is_escaped_for_them_too(literal):
    value = " ".join(VALUES)
    command = script("tools.exec_command({cmd: " + literal('cd .\nprintf %s "[SECRET_1.1]"') + "})", value)
    assert run("sh", "-c", command) == value
    assert python(file_of(script(f"tools.apply_patch({literal(PATCH)})", value))) == value


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize(
    "start",
    ["cat > a.py <<'EOF'", "cat <<EOF > a.py", "cat >'a.py'<<EOF", 'tee a.py >/dev/null <<"EOF"', "cat <<\\EOF >>a.py"],
)
def test_a_here_document_has_the_language_of_its_file(start, value, tmp_path):
    command = f"cd {tmp_path}\n{start}\ny = 1\nx = '[SECRET_1.1]'\nEOF\nprintf %s '[SECRET_1.1]'"
    assert run("sh", "-c", call("Bash", value, command=command)["command"]) == value
    assert python((tmp_path / "a.py").read_text()) == value


@pytest.mark.parametrize("value", VALUES)
def test_a_patch_in_a_here_document(value):
    command = f"cat <<EOF\n{PATCH}\nEOF\nprintf %s '[SECRET_1.1]'"
    patch, _, after = run("sh", "-c", call("Bash", value, command=command)["command"]).rpartition("\n")
    assert python(file_of(patch)) == after == value


def test_a_copied_line_is_escaped_only_for_what_carries_it(tmp_path):
    value, command = "pa$x9\\z", f"cd {tmp_path}; cat > a.sh <<EOF\nKEY=[SECRET_1.1]\nEOF\ncat a.sh"
    carried = script(f"tools.exec_command({json.dumps({'cmd': command})})", value, "\nKEY=")
    assert run("sh", "-c", carried) == f"KEY={value}"


def test_a_query_in_a_string_is_escaped_for_both():
    code = call("Write", 'O\'Brien "Jr"', file_path="a.py", content="x = \"SELECT '[SECRET_1]'\"")["content"]
    assert READERS["sql"](python(code)) == 'O\'Brien "Jr"'


@pytest.mark.parametrize(("before", "landed"), [("PASSWORD=", "a%2Fb%23c%40$"), ("mysql://app:", "a/b#c@$")])
def test_a_password_in_a_url_is_percent_encoded_unless_it_stood_there(before, landed):
    content = call("Write", "a/b#c@$", before, file_path=".env", content="URL=postgres://app:[SECRET_1.1]@db/a")
    assert content["content"] == f"URL=postgres://app:{landed}@db/a"


def test_most_of_a_long_line_is_not_kept():
    nesting = Nesting("shell", is_file=False)
    nesting.add('psql -c "INSERT INTO t VALUES ' + "('a, b', 1), " * 2000 + "('")
    outer, inner = nesting.layers("'")
    assert (inner.language, inner.open.state) == ("sql", "'")
    assert len(outer.open.inner) < 2000


def test_finished_lines_are_not_kept():
    nesting = Nesting("shell", is_file=False)
    nesting.add("cat > a.sql <<EOF\n" + "INSERT INTO t VALUES ('a');\n" * 500 + "SELECT '")
    outer, inner = nesting.layers("'")
    assert (inner.language, inner.line, inner.open.state) == ("sql", "SELECT '", "'")
    assert len(outer.open.inner) < 100


@pytest.mark.parametrize(
    ("before", "line", "landed"),
    [
        (r'{"output": "a = 1\nname = \"', 'name = "§"', 'name = "Zoë"'),  # the file came inside a JSON string
        (r'{"note": "a\nb", "name": "', '"name": "§"', r'"name": "Zo\u00eb"'),  # the file is JSON
    ],
)
def test_json_escapes_are_kept_only_if_the_file_has_them(before, line, landed):
    entities = {SECRET: Entity(SECRET, (Mention("Zoë", before, escaped=r"Zo\u00eb", spelling=1),))}
    matcher = Matcher(entities, frozenset({"SECRET"}), is_json=True, is_code=True)
    arguments = json.dumps({"file_path": "a.txt", "new_string": line.replace("§", "[SECRET_1.1]")})
    assert json.loads(matcher.feed(arguments) + matcher.flush())["new_string"] == landed
