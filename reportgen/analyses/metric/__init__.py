"""`kind: metric`: was the latest period normal, is it on target, and why did it move?"""
