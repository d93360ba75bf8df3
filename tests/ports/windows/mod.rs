//! The real `.exe` under Wine, with the Khronos loader.

mod doctor;
mod faults;
mod files;
mod machine;
mod powershell;
mod report;
