"""Every use of Textual's private API. pyproject.toml bounds the version that this holds for."""

from abc import abstractmethod

from rich.color import ColorSystem
from rich.console import RenderableType
from textual.app import App
from textual.geometry import Region
from textual.screen import Screen

from canvas.app.driver import OuterTerminal
from widgets.surface import Surface


class PaintedApp(App[None], inherit_bindings=False):
    """An app that adds its own painting to each of the compositor's, in the same write."""

    def __init__(self) -> None:
        super().__init__(driver_class=OuterTerminal)
        self.console._color_system = ColorSystem.TRUECOLOR  # `Pens` reduces it where need be.
        self.failure: BaseException | None = None

    @property
    def terminal(self) -> OuterTerminal:
        assert isinstance(self._driver, OuterTerminal)
        return self._driver

    @abstractmethod
    def composited(self, output: str, touched_surface: bool) -> None:
        """Write the compositor's output, and paint the surfaces again if it touched one."""

    def covered(self) -> list[Region]:
        """Where something lies over the first screen's surfaces."""
        first, *others = self.screen_stack
        regions = []
        for screen in (first, *others):
            if screen is not first and screen.styles.background.a == 1:
                return [self.size.region]
            for widget, (region, clip) in screen._compositor.visible_widgets.items():
                if widget is not screen and not isinstance(widget, Surface):
                    regions.append(region.intersection(clip))
        surfaces = [child.region for child in first.children if isinstance(child, Surface)]
        return [region for region in regions if any(map(region.overlaps, surfaces))]

    def fail(self, error: BaseException) -> None:
        """Close the window. Whoever ran it shows the error, once the terminal is restored."""
        self.failure = self.failure or error
        self._close_messages_no_wait()

    def _handle_exception(self, error: Exception) -> None:
        # Textual's own report lists local variables, among them the person's environment.
        self.fail(error)

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        if renderable is None or self._batch_count or not self._running:
            return
        self.terminal.hold()
        try:
            super()._display(screen, renderable)
        finally:
            output, touched_surface = self.terminal.release()
        self.composited(output, touched_surface)
