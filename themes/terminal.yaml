terminal_colours: true
background: ansi_default
foreground: ansi_default
surface: ansi_default
border: ansi_bright_black
muted: ansi_bright_black
accent: ansi_blue
success: ansi_green
warning: ansi_yellow
error: ansi_red
selection: ansi_bright_black
agents: [ansi_cyan, ansi_magenta, ansi_green, ansi_blue, ansi_red, ansi_yellow]
