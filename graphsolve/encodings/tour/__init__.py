"""Travelling salesman tours and Hamiltonian cycles."""
