"""Steiner trees, spanning trees and multicast trees: each is an arborescence from the root."""
