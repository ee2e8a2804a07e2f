# Read by fish after the person's own files. `shell_setup.py` explains the marks.

function __canvas_mark
    printf '\e]133;%s;%s;%s\a' $argv[1] $__canvas_key "$argv[2]"
end

function __canvas_started --on-event fish_preexec
    __canvas_mark C :(string sub --length 4000 -- $argv[1] | string replace -ra '[[:cntrl:]]' ' ' | string join ' ')
end

function __canvas_ended --on-event fish_postexec
    __canvas_mark D $status
end

function __canvas_refused --on-event fish_posterror
    __canvas_mark P
end

function __canvas_before_prompt --on-event fish_prompt
    functions fish_prompt | string match -q '*__canvas_mark*'; and return
    # Each wrapper has its own name: a virtualenv wraps this one in turn.
    set -g __canvas_wrappers (math $__canvas_wrappers + 1)
    set -l inner __canvas_prompt_$__canvas_wrappers
    functions --copy fish_prompt $inner; or function $inner; echo '> '; end
    echo "function fish_prompt
        printf %s ($inner | string collect)
        __canvas_mark B announces,edits,paste,forgiving
    end" | source
end

function canvas_take
    set -l before $status
    read --global --null canvas_line <$__canvas_folder/line
    read --local --null shown <$__canvas_folder/shown
    printf '%s\n' $shown
    __canvas_mark C taken
    return $before
end

set -g __canvas_wrappers 0
