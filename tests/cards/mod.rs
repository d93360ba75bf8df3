//! The cards of a host, and the reports that know their host.
