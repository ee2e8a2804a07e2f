dark: true
background: "#000000"
foreground: "#ffffff"
surface: "#101010"
border: "#b0b0b0"
muted: "#d0d0d0"
accent: "#5fe0ff"
success: "#6bff7d"
warning: "#ffe14d"
error: "#ff9494"
selection: "#003a8c"
agents: ["#5fe0ff", "#ff9dff", "#8cff8c", "#ffbd6b", "#ffadcb", "#6bffdc", "#ffff80", "#c2c2ff"]
ansi:
  ["#000000", "#ff7070", "#52f266", "#ffe14d", "#7fb2ff", "#ff8aff", "#4de8ff", "#e6e6e6",
   "#a0a0a0", "#ff9e9e", "#99ffa6", "#ffff8c", "#adceff", "#ffb8ff", "#a1f4ff", "#ffffff"]
