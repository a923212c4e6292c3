"""A release as a static site, which opens from a folder with no server, network or script."""

from lexweave.publishing.site.building import site_files

__all__ = ["site_files"]
