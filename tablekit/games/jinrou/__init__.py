"""Jinrou (人労), the employee-caring werewolf, by おにやんま."""
