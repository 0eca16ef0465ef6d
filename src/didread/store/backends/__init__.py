"""SQLite and PostgreSQL behind one `Database`, and the migrations that both run.

A transaction is committed before its call returns, and every failure is a `StoreError`.
"""
