dark: false
background: "#fcfbf8"
foreground: "#262a33"
surface: "#f0eee8"
border: "#c3c0b6"
muted: "#62666f"
accent: "#1f5cc4"
success: "#1d7035"
warning: "#8f5700"
error: "#bb2433"
selection: "#d3dff5"
agents: ["#0a6c8f", "#8339b3", "#2a7130", "#a84a08", "#b02a6b", "#067064", "#6e6500", "#4b4cc4"]
ansi:
  ["#262a33", "#bb2433", "#1d7035", "#8a6100", "#1f5cc4", "#8d3bb5", "#0b7183", "#a9acb3",
   "#6b6f79", "#d63846", "#26873f", "#a06f00", "#3572dd", "#a350cc", "#0f8599", "#ffffff"]
