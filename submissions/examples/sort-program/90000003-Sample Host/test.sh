#!/bin/sh
cd sources && make clean all
