# Read by bash 3.2 and later, after the person's own files. `shell_setup.py` explains the marks.

__canvas_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "$__canvas_key" "${2-}"; }

__canvas_ended() {
    local status=$?
    __canvas_mark D "$status"
    return "$status"
}

__canvas_before_prompt() {
    local status=$? takes=
    __canvas_mark D "$status"
    __canvas_hook
    ((__canvas_version >= 501)) && [[ -o emacs || -o vi ]] && takes=paste
    ((__canvas_version >= 404)) && takes+=,announces
    [[ -o emacs || -o vi ]] && takes+=,edits
    # Prompt frameworks set these anew for each prompt.
    local ready="\[\e]133;B;$__canvas_key;$takes\a\]" more="\[\e]133;P;$__canvas_key;\a\]"
    local started="\e]133;C;$__canvas_key;\a"
    [[ ${PS1-} == *"$ready" ]] || PS1=${PS1-}$ready
    [[ ${PS2-} == *"$more"* ]] || PS2=${PS2-}$more
    [[ ${PS0-} == *"$started"* ]] || PS0=${PS0-}$started
    # A nested shell must not inherit the marks.
    export -n PROMPT_COMMAND PS0 PS1 PS2
    return "$status"
}

__canvas_hook() {
    local first=$'__canvas_ended\n' last=__canvas_before_prompt
    if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
        # bash-preexec, which other tools build on, needs the first and the last place itself.
        [[ ${precmd_functions[*]-} == *__canvas_ended* ]] ||
            precmd_functions=(__canvas_ended ${precmd_functions[@]+"${precmd_functions[@]}"})
        [[ ${PROMPT_COMMAND[*]-} == *"$last"* ]] && return
    else
        [[ ${PROMPT_COMMAND-} == "$first"* ]] || PROMPT_COMMAND=$first${PROMPT_COMMAND-}
        [[ ${PROMPT_COMMAND[*]} == *"$last" ]] && return
    fi
    if ((__canvas_version >= 501)); then
        # In an entry of its own, it outlives `PROMPT_COMMAND=...`.
        PROMPT_COMMAND+=("$last")
    else
        PROMPT_COMMAND+=$'\n'$last
    fi
}

canvas_take() {
    local status=$?
    canvas_line=$(<"$__canvas_folder/line")
    ((${#canvas_line} > 1000)) || builtin history -s -- "$canvas_line"
    # bash 3.2's eval reports a syntax error with status 0, so its checker runs in that line's place.
    local check='"$BASH" -O extglob -n <"$__canvas_folder/line"'
    ((__canvas_version >= 400)) || eval "$check" 2>/dev/null || canvas_line=$check
    builtin printf '%s\n' "$(<"$__canvas_folder/shown")"
    __canvas_mark C taken
    return "$status"
}

__canvas_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
__canvas_hook
# An older bash would lose its hooks to `source ~/.bashrc`.
if ((__canvas_version < 501)) && [[ -z $(trap -p RETURN) ]]; then trap __canvas_hook RETURN; fi
