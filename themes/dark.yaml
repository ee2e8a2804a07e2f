dark: true
background: "#14161c"
foreground: "#d9dde7"
surface: "#1e212b"
border: "#3b4152"
muted: "#8d95a9"
accent: "#7cacf8"
success: "#84cf8d"
warning: "#f0bd62"
error: "#f57f87"
selection: "#303b58"
agents: ["#6fc7e6", "#d79df2", "#8fd694", "#f5a873", "#f293bb", "#66d4c0", "#d9d07a", "#a5a8fa"]
ansi:
  ["#272b37", "#f0717b", "#84cf8d", "#e8c170", "#6ea3f5", "#c891ee", "#5fc6d4", "#c4c9d6",
   "#6d758a", "#ff949b", "#a3e6ab", "#fad88f", "#95bfff", "#dfb1ff", "#8adfea", "#f4f6fb"]
