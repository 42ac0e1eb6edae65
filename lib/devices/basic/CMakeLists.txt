tandem_add_driver(basic basic.cpp)
target_link_libraries(tandem-basic PRIVATE tandem-cpu-driver)
