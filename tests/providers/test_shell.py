import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from canvas.base.errors import CanvasError
from canvas.protocol.program import Held, ToolUsed, TurnEnded, TurnStarted
from canvas.providers.shell import Shell
from tests.harness import until
from tests.providers.panel import Panel

RC = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish", "dash": ".shrc"}
PROMPT = {"fish": "set fish_greeting; function fish_prompt; echo 'mine> '; end\n"}
EDITORS = ["bash", "zsh", "fish"]


def only(*names):
    return pytest.mark.parametrize("name", names)


every_shell = only(*RC)


@pytest.fixture
def start(tmp_path, name):
    if not (program := shutil.which(name)):
        pytest.skip(f"{name} is not installed")
    panel = Panel(tmp_path)

    def start(rc="", args=(), **environment):
        file = tmp_path / RC.get(name, ".none")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(PROMPT.get(name, "PS1='mine> '\n") + rc)
        # Without this folder, fish starts by indexing every manual page.
        (tmp_path / ".local/share/fish/generated_completions").mkdir(parents=True)
        (tmp_path / ".cache/fish/generated_completions").mkdir(parents=True)
        environment |= {"ENV": str(file), "skip_global_compinit": "1"}
        return panel.start(Shell, [program, *args], environment)

    yield start
    panel.close()


@pytest.fixture
def shell(start):
    return start()


@every_shell
def test_a_request_gives_its_output_and_status_without_prompt_or_echo(shell):
    assert shell.run("echo hello") == ("hello", 0)
    assert shell.events[1:3] == [TurnStarted(1), ToolUsed(command="echo hello")]
    assert shell.run("printf 'no newline'") == ("no newline", 0)
    assert shell.run("sh -c 'echo oops >&2; exit 7'") == ("oops", 7)
    assert shell.run("true") == ("", 0)
    assert shell.run("seq 500") == ("\n".join(map(str, range(1, 501))), 0)
    assert shell.run("echo " + "x" * 300) == ("x" * 300, 0)
    assert not shell.all(Held)


@every_shell
def test_text_reaches_the_shell_as_written(shell):
    for text in [
        "a  b",
        "wow!! !$",
        "tab\there",
        'say "hi"',
        "one\n\ntwo\n",
        "né 日本",
        "\x03\x1b[201~",
    ]:
        assert shell.run(f"printf %s '{text}' > out") == ("", 0)
        assert (shell.home / "out").read_text() == text


@every_shell
def test_several_lines_are_one_request(shell):
    assert shell.run("echo one\necho two\nfalse\n") == ("one\ntwo", 1)
    assert len(shell.all(TurnStarted)) == len(shell.all(TurnEnded)) == 1


@every_shell
def test_the_largest_message_runs_whole(shell):
    text = "x" * 256_000
    assert shell.run(f"printf %s '{text}' | wc -c")[0].strip() == "256000"


@every_shell
def test_no_text_hangs_the_queue(shell):
    for text in ["echo 'unclosed", "if true", "echo a |", "(", "fi )", "no-such-program-here"]:
        output, status = shell.run(text)
        assert output and status, text
    for text in ["", "  ", "# a comment"]:
        assert shell.run(text)[0] == ""
    with pytest.raises(CanvasError, match="NUL"):
        shell.run("echo \0")
    assert shell.run("echo alive") == ("alive", 0)


@only("bash", "zsh")
def test_a_line_that_an_alias_leaves_open_fails_and_frees_the_prompt(start):
    shell = start("alias open='echo \"'\n")
    # Pasted, it is refused. An older bash reads it from a file, and reports a syntax error.
    with suppress(CanvasError):
        assert "unexpected" in shell.run("open")[0]
    assert shell.run("echo alive") == ("alive", 0)


@every_shell
def test_folder_variables_and_status_persist(shell, name):
    (shell.home / "sub").mkdir()
    shell.run("cd sub\n" + ("set colour red" if name == "fish" else "colour=red") + "\nfalse")
    status = "$status" if name == "fish" else "$?"
    assert shell.run(f"echo {status} $colour; pwd") == (f"1 red\n{shell.home}/sub", 0)


@every_shell
@pytest.mark.parametrize("text", ["exit 3", "true\nexit 3"])
def test_exit_ends_the_shell(shell, text):
    shell.send(text)
    shell.until(shell.terminal.exited.done)
    assert shell.terminal.exited.result() == 3


@every_shell
def test_the_persons_files_and_prompt_are_kept_and_read_again(start, name):
    again = {"bash": "PROMPT_COMMAND=true", "zsh": "zle-line-init() { :; }; zle -N zle-line-init"}
    shell = start(f"alias hi='echo from rc'\n{again.get(name, '')}\n")
    assert shell.run("hi") == ("from rc", 0)
    assert shell.run(f"{'source' if name == 'fish' else '.'} ~/{RC[name]}") == ("", 0)
    assert shell.run("sh -c 'exit 4'") == ("", 4)
    shell.until(lambda: shell.screen().endswith("\nmine>"))
    assert "canvas=" not in shell.run("env")[0]


@only("bash")
def test_a_bash_prompt_framework_still_sees_the_status(start):
    shell = start("draw() { PS1=\"[$?] \"; echo noise; }\nexport PROMPT_COMMAND='draw;'\nset -u\n")
    assert shell.run("sh -c 'exit 5'") == ("", 5)
    shell.until(lambda: shell.screen().endswith("[5]"))
    assert shell.run("bash --norc -i </dev/null 2>&1 | grep -c __canvas")[0] == "0"


@only("zsh")
def test_a_zsh_prompt_framework_and_zdotdir_are_kept(start, tmp_path):
    (tmp_path / "dots").mkdir()
    (tmp_path / ".zshenv").write_text("ZDOTDIR=~/dots\n")
    (tmp_path / "dots/.zshrc").write_text(
        "setopt correct; draw() { PROMPT=$'top\\n'\"[$?] \" RPROMPT=right }\n"
        "precmd_functions+=(draw)\n"
    )
    shell = start()
    assert shell.run("sh -c 'exit 5'") == ("", 5)
    shell.shows("[5]")
    shell.type("x\x7f")
    assert shell.run("ecoh")[1] == 127


@only("zsh")
def test_a_zsh_that_is_reloaded_still_takes_requests(shell):
    shell.type("exec zsh\r")
    assert shell.run("echo ${ZDOTDIR-unset}") == ("unset", 0)


@only("bash", "zsh")
def test_history_has_what_was_run(start):
    shell = start("HISTSIZE=50\n")
    shell.run("echo plain")
    shell.run("echo $((1 + 2))")
    history = shell.run("fc -l 1")[0]
    assert "echo plain" in history and "echo $((1 + 2))" in history
    assert "canvas_take" not in history


@every_shell
def test_the_persons_own_command_is_a_turn(shell):
    shell.type("echo by hand; false\r")
    assert shell.until(lambda: shell.all(TurnEnded)) == [TurnEnded("by hand", exit_status=1)]
    assert shell.all(TurnStarted) == [TurnStarted(prompt="echo by hand; false")]


@every_shell
@pytest.mark.parametrize("release", ["\r", "\x03", "\x15", "\x7f" * 10])
def test_a_draft_holds_a_request_until_it_is_run_or_cleared(shell, release):
    shell.type("echo draft")
    number = shell.send("echo request")
    assert "half-typed" in shell.held(number)
    shell.until(lambda: shell.screen().endswith("mine> echo draft"))
    shell.type(release)
    assert shell.answer(number).text == "request"
    assert [e.text for e in shell.all(TurnEnded)] == ["draft"] * (release == "\r") + ["request"]


@only(*EDITORS)
@pytest.mark.parametrize("keys", ["echo draft\x01", "echo 'open\r", "\x12"])
def test_a_draft_is_seen_wherever_the_cursor_is(shell, keys):
    shell.type(keys)
    number = shell.send("echo request")
    assert shell.held(number)
    assert "request" not in shell.screen()


@every_shell
def test_what_was_typed_ahead_is_a_draft(shell):
    shell.run("mkfifo gate")
    first = shell.send("cat gate")
    shell.until(lambda: TurnStarted(first) in shell.events)
    shell.type("echo ahead")
    (shell.home / "gate").write_text("")
    shell.answer(first)
    second = shell.send("echo request")
    assert "half-typed" in shell.held(second)
    shell.type("\r")
    assert shell.answer(second).text == "request"
    assert "\nahead\n" in shell.screen()


@only("bash", "zsh")
@pytest.mark.parametrize("rc", ["", "set -o vi\n"])
def test_a_stray_escape_does_not_garble_the_next_line(start, rc):
    shell = start(rc)
    shell.type("\x1b")
    assert shell.run("echo whole") == ("whole", 0)


@every_shell
def test_nothing_is_typed_into_a_nested_shell_even_if_it_marks_its_prompts(shell):
    (shell.home / "nested").write_text(
        r"printf '\033[?1049h\033]133;D;0\007\033]133;A\007inner> \033]133;B\007'"
        r"; : >drawn; read line; printf '\033[?1049l'; echo got $line"
    )
    shell.type("sh nested\r")
    until((shell.home / "drawn").exists)  # so that the echo and the new screen are read at once
    shell.shows("inner>")
    number = shell.send("echo request")
    assert shell.held(number) == "a command is running"
    shell.type("mine\r")
    assert shell.answer(number).text == "request"
    assert shell.all(TurnEnded)[0].text == "got mine"


@only("bash")
def test_a_talkative_background_job_holds_nothing(shell):
    shell.type("while :; do echo log; sleep 0.05; done &\r")
    shell.shows("log\nlog")
    assert shell.run("kill %1")[1] == 0


@every_shell
def test_an_interrupt_ends_the_request(shell):
    number = shell.send("sh -c 'echo st\"\"arted; exec sleep 600'")
    shell.shows("started")
    shell.call(shell.program.interrupt())
    assert shell.answer(number).exit_status == 130
    assert shell.run("echo alive") == ("alive", 0)


@only("bash")
def test_a_withdrawn_request_is_never_typed_and_an_interrupt_spares_the_draft(shell):
    shell.type("echo draft")
    shell.held(shell.send("touch withdrawn"))
    shell.delivering.cancel()
    shell.call(shell.program.interrupt())
    shell.type("\r")
    assert shell.run("ls withdrawn")[1] != 0
    assert shell.all(TurnEnded)[0].text == "draft"


@only("bash")
def test_a_login_bash_reads_its_profile(start, tmp_path):
    Path(tmp_path, ".bash_profile").write_text("origin=profile\n")
    assert start(args=["-l"]).run("echo $origin") == ("profile", 0)


@only("cat")
def test_a_shell_that_cannot_be_marked_refuses_requests(shell):
    with pytest.raises(CanvasError, match="cannot tell when a command ends"):
        shell.run("echo hello")
