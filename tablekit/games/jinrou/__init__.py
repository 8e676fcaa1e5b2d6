"""Jinrou, the employee-caring werewolf, designed by Oniyanma."""
