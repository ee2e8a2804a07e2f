# Read by a plain POSIX shell after the person's own file. `shell_setup.py` explains the marks.

__canvas_mark() { printf '\033]133;%s;%s;%s\007' "$1" "$__canvas_key" "${2-}"; }

# There are no hooks, only prompts. This follows each request, in case it has changed them.
canvas_done() {
    __canvas_status=$?
    __canvas_mark D "$__canvas_status"
    # Where sh is bash, as on macOS, its line editor must be told what takes no room.
    __canvas_open=${BASH_VERSION:+'\['} __canvas_close=${BASH_VERSION:+'\]'}
    case ${PS1-} in *"$__canvas_key"*) ;; *)
        PS1=$__canvas_open$(__canvas_mark D '$?')$__canvas_close${PS1-}
        PS1=$PS1$__canvas_open$(__canvas_mark B "${BASH_VERSION:+edits}")$__canvas_close
        # Set anew, they are no longer exported: a nested shell must not inherit the marks.
        set -- "$PS1" "${PS2-}$__canvas_open$(__canvas_mark P)$__canvas_close"
        unset PS1 PS2
        PS1=$1 PS2=$2
    esac
    return "$__canvas_status"
}

canvas_take() {
    __canvas_status=$?
    canvas_line=$(command -p cat "$__canvas_folder/line")
    printf '%s\n' "$(command -p cat "$__canvas_folder/shown")"
    __canvas_mark C taken
    return "$__canvas_status"
}

canvas_done
