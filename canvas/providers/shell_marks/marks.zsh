# Read by zsh as its .zshenv, before the person's own files. `shell_setup.py` explains the marks.

__canvas_mark() { builtin printf '\033]133;%s;%s;%s\007' "$1" "$__canvas_key" "${2-}" }

__canvas_started() {
    emulate -L zsh
    # The usual ways to reload zsh: the new one reads this file too, and ends the command.
    [[ $1 == ('exec '(zsh|/*/zsh|'$SHELL'|'"$SHELL"')(|' -l')|'omz reload') ]] && export ZDOTDIR=$__canvas_folder
    __canvas_mark C ":${${1[1,4000]}//[[:cntrl:]]/ }"
}

# The mark comes from the line editor, since prompt frameworks rewrite the prompt at any time.
__canvas_editing() {
    if [[ $CONTEXT == cont ]]; then
        __canvas_mark P
    elif [[ $CONTEXT == start ]]; then
        local takes=announces,edits
        # Spelling correction would stop a line to ask about it.
        [[ -n ${zle_bracketed_paste-} && ! -o correct && ! -o correct_all ]] && takes+=,paste
        [[ -n $BUFFER ]] && takes+=,draft
        __canvas_mark B $takes >$TTY
    fi
}

__canvas_before_prompt() {
    __canvas_mark D $?
    emulate -L zsh
    # zsh draws this after the output and before any hook, and it is no part of the output.
    local ended=$'%{\e]133;D;'$__canvas_key$';%?\a%}'
    [[ $PROMPT_EOL_MARK == *$ended* ]] || typeset -g +x PROMPT_EOL_MARK=$ended${PROMPT_EOL_MARK-%B%S%#%s%b}
    preexec_functions=(${preexec_functions:#__canvas_started} __canvas_started)
    zshaddhistory_functions=(${zshaddhistory_functions:#__canvas_history} __canvas_history)

    zmodload zsh/zle zsh/zleparameter
    local widget=$widgets[zle-line-init]
    if [[ $widget == user:azhw:* ]]; then
        add-zle-hook-widget line-init __canvas_editing
    elif [[ $widget != user:__canvas_* ]]; then
        # Each wrapper has its own name: others wrap this one in turn.
        local name=__canvas_init_$((++__canvas_wrappers))
        functions[$name]=__canvas_editing
        if [[ -n $widget ]]; then
            zle -A zle-line-init ${name}_inner
            functions[$name]+="; zle ${name}_inner -- \"\$@\""
        fi
        zle -N zle-line-init $name
    fi
}

__canvas_history() { [[ $1 != ' canvas_take; '* ]] }

canvas_take() {
    local before=$?
    typeset -g canvas_line="$(<"$__canvas_folder/line")"
    ((${#canvas_line} > 1000)) || builtin print -sr -- "$canvas_line"
    builtin print -r -- "$(<"$__canvas_folder/shown")"
    __canvas_mark C taken
    return $before
}

typeset -gi __canvas_wrappers=0
typeset -ga precmd_functions
precmd_functions+=(__canvas_before_prompt)
